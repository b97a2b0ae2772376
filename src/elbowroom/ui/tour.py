"""Five stops that take a room from the paradox to the decision. Each page gives its own answer for the open study."""

from dataclasses import dataclass

import streamlit as st


@dataclass(frozen=True)
class Stop:
    page: str
    title: str
    question: str
    show: str


STOPS = (
    Stop(
        "strata",
        "The paradox",
        "Do tightly spaced wells make less?",
        "Ask the room, then compare the two panels. They hold the same wells. Operators tend to drill tightest in the "
        "best rock, so the line through all wells can hide the cost, or even point the wrong way.",
    ),
    Stop(
        "overview",
        "The real cost",
        "What do neighbours cost once rock is accounted for?",
        "Read the three estimates from the top. Each removes more of the rock's influence. The bar through a dot is "
        "the range that the data allow.",
    ),
    Stop(
        "effects",
        "Where it hurts",
        "Which wells lose most?",
        "Point to the darkest wells on the map, and click one that the room knows.",
    ),
    Stop(
        "validation",
        "The evidence",
        "Should we believe it?",
        "Compare predictions with wells that the model did not see. A good forecast does not prove the effect, so "
        "show the tests of the effect too.",
    ),
    Stop(
        "what_if",
        "The decision",
        "How many wells should we drill?",
        "Add wells until the last one no longer pays for itself. Then ask the room for a price, and see whether the "
        "answer moves.",
    ),
)


def tour_button() -> None:
    if st.button("Five-minute tour", icon=":material/play_circle:", width="stretch"):
        st.session_state.touring = True
        _go(0)


def tour_bar(page: str) -> None:
    """While the tour is on, this page's stop or, off the route, the way back to it."""
    if not st.session_state.get("touring"):
        return
    at = next((number for number, stop in enumerate(STOPS) if stop.page == page), None)
    words, buttons = st.container(border=True).columns([5, 2], vertical_alignment="center")
    # Right-aligned, so that Next stays under the presenter's pointer from stop to stop.
    with buttons.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center"):
        st.button("End tour", type="tertiary", on_click=st.session_state.pop, args=("touring", None))
        if at is None:
            words.markdown("You have stepped off the tour.")
            _step("Resume", st.session_state.get("tour_stop", 0), primary=True)
            return
        st.session_state.tour_stop, stop = at, STOPS[at]
        words.markdown(f":blue-badge[{at + 1} of {len(STOPS)} · {stop.title}] **{stop.question}**  \n{stop.show}")
        _back_and_next(at)


def _back_and_next(at: int) -> None:
    if at > 0:
        _step("Back", at - 1)
    if at + 1 < len(STOPS):
        _step("Next", at + 1, primary=True)
    elif st.button("Report", type="primary"):
        del st.session_state.touring
        st.switch_page("pages/studies.py")


def _step(label: str, to: int, primary: bool = False) -> None:
    if st.button(label, key=f"tour {label}", type="primary" if primary else "secondary"):
        _go(to)


def _go(to: int) -> None:
    st.switch_page(f"pages/{STOPS[to].page}.py")
