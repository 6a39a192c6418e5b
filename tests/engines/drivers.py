"""Starts each engine's WebDriver server. Selenium only connects to it, so Selenium Manager never runs."""

import os
import subprocess
from contextlib import contextmanager

from selenium import webdriver
from selenium.webdriver.remote.file_detector import UselessFileDetector

from tests.support.processes import Process, program


class Driver(Process):
    """Its browser keeps everything, downloads included, in `folder`, and is killed with it."""

    def __init__(self, folder, name, **env):
        super().__init__(folder)
        self.command = [program(name), f"--port={self.port}"]
        others = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "WAYLAND_"))}
        self.options = {"cwd": self.folder, "env": others | {"HOME": str(self.folder)} | env}

    @contextmanager
    def session(self, options):
        url = f"http://127.0.0.1:{self.port}"
        with self, webdriver.Remote(url, options=options, file_detector=UselessFileDetector()) as session:
            yield session


def chromium(folder, downloads):
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium")
    options.enable_bidi = True
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    flags = ["headless", "disable-gpu", "disable-background-networking", "disable-component-update", "no-proxy-server"]
    flags.append("host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    if os.geteuid() == 0:
        flags.append("no-sandbox")
    for flag in flags:
        options.add_argument(f"--{flag}")
    return Driver(folder, "chromedriver").session(options)


def firefox(folder, downloads):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr")
    options.enable_bidi = True
    options.add_argument("-headless")
    # geckodriver's own profile already turns off updates, telemetry and the like.
    options.set_preference("network.dns.disabled", True)
    options.set_preference("network.proxy.type", 0)
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    driver = Driver(folder, "geckodriver")
    driver.command.append("--websocket-port=0")
    return driver.session(options)


@contextmanager
def webkit(folder, downloads):
    # Left as it is, the toolbar keeps the window wider than a phone.
    (folder / ".config/gtk-3.0").mkdir(parents=True)
    (folder / ".config/gtk-3.0/gtk.css").write_text("* { font-size: 6px; min-width: 0; padding: 0; margin: 0; }")
    (folder / ".config/user-dirs.dirs").write_text(f'XDG_DOWNLOAD_DIR="{downloads}"\n')
    with _virtual_screen() as display:
        driver = Driver(folder, "WebKitWebDriver", DISPLAY=display, NO_AT_BRIDGE="1", GSETTINGS_BACKEND="memory")
        with driver.session(webdriver.WebKitGTKOptions()) as session:
            yield session


@contextmanager
def _virtual_screen():
    """WebKitGTK has no headless mode. Xvfb takes a free display, and prints its number when it is ready."""
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1600x1200x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as xvfb:
        try:
            yield f":{int(xvfb.stdout.readline())}"
        finally:
            xvfb.terminate()


ENGINES = {"chromium": chromium, "firefox": firefox, "webkit": webkit}
