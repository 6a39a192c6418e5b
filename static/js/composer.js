// The message box.
