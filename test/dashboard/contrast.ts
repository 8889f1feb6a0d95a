/** Runs in the page. The lowest WCAG contrast of a badge of any tone on a page, a card, a row or a notice. */
export function weakestContrast() {
  const canvas = document.createElement('canvas').getContext('2d', { willReadFrequently: true });
  function luminance(...layers) {
    for (const colour of layers) {
      canvas.fillStyle = colour;
      canvas.fillRect(0, 0, 1, 1);
    }
    const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data]
      .map((byte) => byte / 255)
      .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  }
  function styleOf(className, tone) {
    const element = Object.assign(document.body.appendChild(document.createElement('span')), { className });
    element.dataset.tone = tone;
    const { color, backgroundColor } = getComputedStyle(element);
    element.remove();
    return { color, backgroundColor };
  }
  const tones = ['good', 'warn', 'bad', 'busy', 'plain'];
  const theme = getComputedStyle(document.documentElement);
  const grounds = [
    ...['--page', '--card', '--sunken'].map((name) => theme.getPropertyValue(name)),
    ...tones.map((tone) => styleOf('notice', tone).backgroundColor),
  ];
  const ratios = tones.flatMap((tone) => {
    const { color, backgroundColor } = styleOf('badge', tone);
    return grounds.map((ground) => luminance(color) / luminance(ground, backgroundColor));
  });
  return Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio)));
}
