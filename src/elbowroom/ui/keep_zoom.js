// Streamlit builds a chart anew whenever its figure changes, so Plotly's `uirevision` cannot keep the zoom.
// This remembers the view under that name, and puts it into the next figure that bears it.
(() => {
  if (window.keptViews) return;
  const views = (window.keptViews = new Map());
  const axes = ["xaxis", "yaxis"];
  const watched = new WeakSet();
  let wrapped = false;

  function restoreViews() {
    const draw = Plotly.react;
    Plotly.react = (chart, figure) => {
      const view = views.get(figure.layout.uirevision);
      view?.forEach((range, at) => Object.assign(figure.layout[axes[at]], { range: [...range], autorange: false }));
      return draw(chart, figure);
    };
  }

  function remember({ layout }) {
    if (layout.xaxis.autorange) views.delete(layout.uirevision);
    else views.set(layout.uirevision, axes.map((axis) => [...layout[axis].range]));
  }

  document.addEventListener("pointermove", ({ target }) => {
    const chart = target.closest?.(".js-plotly-plot");
    if (!chart?.layout?.uirevision || watched.has(chart)) return;
    if (!wrapped) restoreViews();
    wrapped = true;
    watched.add(chart);
    chart.on("plotly_relayout", () => remember(chart));
  });
})();
