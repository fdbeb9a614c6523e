// Draws each figure from the JSON beside it. A legend's button shows or hides a series everywhere.
const axis = {
  automargin: true,
  ticklabelstandoff: 3,
  gridcolor: "#e8edf2",
  zerolinecolor: "#c9d2db",
  title: { standoff: 8 },
};
const style = {
  font: { family: getComputedStyle(document.body).fontFamily, size: 11, color: "#3c4956" },
  margin: { l: 10, r: 10, t: 8, b: 10 },
  showlegend: false,
  hoverlabel: { namelength: -1 },
  // Dragging must scroll the page on a touch screen.
  dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom",
  xaxis: axis,
  yaxis: axis,
};
const options = { responsive: true, displayModeBar: false };
const plots = [...document.querySelectorAll(".plot")];
const buttons = [...document.querySelectorAll(".legend button")];

function toggle({ currentTarget: clicked }) {
  const name = clicked.dataset.series;
  const visible = clicked.getAttribute("aria-pressed") === "false";
  for (const button of buttons) {
    if (button.dataset.series === name) button.setAttribute("aria-pressed", visible);
  }
  for (const plot of plots) {
    const traces = plot.data.flatMap((trace, index) => (trace.meta === name ? [index] : []));
    if (traces.length) Plotly.restyle(plot, { visible }, traces);
  }
}

for (const plot of plots) {
  const { data, layout } = JSON.parse(plot.nextElementSibling.textContent);
  plot.style.height = `${layout.height}px`;
  Plotly.newPlot(plot, data, { ...layout, template: { layout: style } }, options);
}
for (const button of buttons) button.addEventListener("click", toggle);
