// `redrawn()` gives the milliseconds from the last click or key to the frame that shows the page's last change.
(() => {
  const QUIET_MS = 700;
  let acted = 0, changed = 0, painted = 0, waiting = false;
  for (const kind of ["pointerup", "keydown", "change"]) {
    addEventListener(kind, () => (acted = changed = performance.now()), true);
  }

  function noteChange() {
    changed = performance.now();
    if (waiting) return;
    waiting = true;
    requestAnimationFrame(() => setTimeout(() => ((painted = performance.now()), (waiting = false))));
  }

  // The header's running sign fades on a timer of its own, and a table's copy for screen readers is never painted.
  const counts = ({ target }) =>
    target.dataset?.testScriptState || (target.closest?.(".stMainBlockContainer") && !target.closest("canvas"));
  new MutationObserver((changes) => changes.some(counts) && noteChange()).observe(document, {
    subtree: true,
    childList: true,
    attributeFilter: ["data-test-script-state"],
  });

  const busy = () =>
    waiting ||
    painted < acted ||
    performance.now() - Math.max(changed, painted) < QUIET_MS ||
    !document.querySelector('[data-test-script-state="notRunning"]') ||
    document.querySelector('[data-stale="true"], [data-testid="stSkeleton"], [data-testid="stProgress"]');

  window.redrawn = async (patience_ms) => {
    const started = performance.now();
    while (busy()) {
      if (performance.now() - started > patience_ms) throw new Error("The page never settled.");
      await new Promise((resume) => setTimeout(resume, 150));
    }
    return painted - acted;
  };
})();
