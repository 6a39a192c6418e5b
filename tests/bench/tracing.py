"""Where Chromium's processor time goes, from its own trace."""

import json
from collections import Counter
from contextlib import asynccontextmanager

CATEGORIES = ["toplevel", "devtools.timeline", "loading", "v8.execute"]
TASKS = ("ThreadControllerImpl::RunTask", "ThreadPool_RunTask")
# An event that is not named here belongs to the phase of the one that it is inside.
PHASES = {
    "ParseHTML": "parsing",
    "DecodedDataDocumentParser::AppendBytes": "parsing",
    "UpdateLayoutTree": "style and layout",
    "Layout": "style and layout",
    "PrePaint": "paint",
    "Paint": "paint",
    "Layerize": "paint",
    "Commit": "paint",
    "EvaluateScript": "scripts",
    "FunctionCall": "scripts",
    "RunMicrotasks": "scripts",
}
THREADS = {
    "CrRendererMain": "the pages' main threads",
    "Compositor": "compositing",
    "VizCompositorThread": "compositing",
    "ThreadPoolForegroundWorker": "rasterising",
}


@asynccontextmanager
async def traced(browser):
    """A list, which holds the trace's events once the block has ended."""
    events = []
    await browser.start_tracing(categories=CATEGORIES)
    yield events
    events += json.loads(await browser.stop_tracing())["traceEvents"]


def by_phase(events):
    """The milliseconds that a page's main thread spent until its last `console.timeStamp()`.

    What belongs to no phase is "starting" if it began before the page's first such mark.
    """
    marks = [event for event in events if event["name"] == "TimeStamp"]
    page = [mark for mark in marks if mark["pid"] == max(marks, key=lambda mark: mark["ts"])["pid"]]
    began, ended = min(mark["ts"] for mark in page), max(mark["ts"] for mark in page)
    thread = [event for event in events if (event["pid"], event["tid"]) == (page[0]["pid"], page[0]["tid"])]
    spans = [event for event in thread if "tdur" in event and event["ts"] + event["dur"] <= ended]
    spent, around = Counter(), []
    for span in sorted(spans, key=lambda span: (span["ts"], -span["dur"])):
        while around and around[-1][0] <= span["ts"]:
            around.pop()
        outer = around[-1][1] if around else None
        phase = PHASES.get(span["name"]) or outer or ("starting" if span["ts"] < began else "other")
        spent[phase] += span["tdur"] / 1000
        if outer:
            spent[outer] -= span["tdur"] / 1000
        around.append((span["ts"] + span["dur"], phase))
    return spent


def by_thread(events):
    """The milliseconds that all of Chromium's processes spent, by the job of the thread."""
    names = {(event["pid"], event["tid"]): event["args"]["name"] for event in events if event["name"] == "thread_name"}
    spent = Counter()
    for event in events:
        if event["name"] in TASKS:
            spent[THREADS.get(names.get((event["pid"], event["tid"])), "other")] += event.get("tdur", 0) / 1000
    return spent


def shares(spent, times=1):
    parts = ", ".join(
        f"{name} {each / spent.total():.0%}" for name, each in spent.most_common() if each > spent.total() / 200
    )
    return f"{spent.total() / times:.0f} ms: {parts}"
