// Appended to a report by its test. Presses each button, and leaves what the page shows as JSON in
// the title, as hexadecimal so that it comes back from the browser unchanged.
(async () => {
  const seen = {
    figures: {},
    downloads: {},
    text: document.body.innerText,
    overflow: document.body.scrollWidth - document.body.clientWidth,
    injected: document.querySelectorAll('main img, main a, main script').length,
  };
  const overlap = (a, b) =>
      a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const texts = (plot, selector) =>
      Array.from(plot.querySelectorAll(selector), label => label.textContent.trim())
          .filter(Boolean);
  for (const plot of document.querySelectorAll('.js-plotly-plot')) {
    const labels =
        Array.from(plot.querySelectorAll('.textpoint'), label => label.getBoundingClientRect());
    seen.figures[plot.id] = {
      traces: plot.data,
      marks: plot.querySelectorAll('.point, image').length,
      ticks: texts(plot, '.xtick').join(' '),
      rows: texts(plot, '.ytick, .annotation-text'),
      width: plot._fullLayout.xaxis._length,
      labels: labels.length,
      overlaps: labels.filter(a => labels.some(b => overlap(a, b))).length,
    };
  }

  let content;
  window.Blob = function(parts) { content = parts[0]; };
  URL.createObjectURL = () => '';
  HTMLAnchorElement.prototype.click = function() { seen.downloads[this.download] = content; };
  for (const button of document.querySelectorAll('button')) await button.onclick();

  const bytes = new TextEncoder().encode(JSON.stringify(seen));
  document.title =
      'probe:' + Array.from(bytes, byte => byte.toString(16).padStart(2, '0')).join('');
})();
