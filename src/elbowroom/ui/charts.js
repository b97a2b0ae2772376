// Streamlit builds a chart anew whenever its figure changes. This makes up for the two costs of that.
function improveCharts() {
  if (!window.Plotly || Plotly.improved) return;
  Plotly.improved = true;
  const draw = Plotly.react, axes = ["xaxis", "yaxis"], CLEAR = "rgba(0,0,0,0)";
  const views = new Map(), postponed = new WeakMap(), watched = new WeakSet();

  // A new chart is drawn twice running, the second time with its measured width, so the first can be blank.
  async function drawBlank(chart, figure) {
    const layout = { xaxis: { visible: false }, yaxis: { visible: false }, paper_bgcolor: CLEAR, plot_bgcolor: CLEAR };
    await draw(chart, { data: [], layout: { ...layout, height: figure.layout.height }, config: figure.config });
    Object.assign(chart, { data: figure.data, layout: figure.layout });
    const unlessDrawnAgain = () => chart.isConnected && drawInFull(chart, figure);
    postponed.set(chart, setTimeout(unlessDrawnAgain, 1000));
    return chart;
  }

  // Plotly's `uirevision` cannot keep the zoom of a chart that is gone, so views are kept here under that name.
  async function drawInFull(chart, figure) {
    const { layout } = figure;
    views.get(layout.uirevision)?.forEach((range, at) => {
      layout[axes[at]] = { ...layout[axes[at]], range: [...range], autorange: false };
    });
    await draw(chart, figure);
    if (layout.uirevision && !watched.has(chart)) {
      watched.add(chart);
      chart.on("plotly_relayout", () => rememberView(chart));
    }
    return chart;
  }

  function rememberView({ layout }) {
    if (layout.xaxis.autorange) views.delete(layout.uirevision);
    else views.set(layout.uirevision, axes.map((axis) => [...layout[axis].range]));
  }

  Plotly.react = (chart, figure, ...others) => {
    if (!figure?.layout) return draw(chart, figure, ...others);
    clearTimeout(postponed.get(chart));
    return (chart.layout ? drawInFull : drawBlank)(chart, figure);
  };
}
