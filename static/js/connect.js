// htmx would wait for DOMContentLoaded, which comes after the first layout. The socket's handshake can overlap it.
htmx.process(document.getElementById("table"));
