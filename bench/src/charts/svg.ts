import { init, type EChartsOption } from 'echarts';

/** Mid-tones on no background, so that one file serves light pages and dark. */
export const COLOURS = {
  text: '#757d87',
  rule: '#757d8740',
  blue: '#2f81f7',
  orange: '#d9640f',
  green: '#2a9d6a',
};

export function svgOf(size: { width: number; height: number }, option: EChartsOption): string {
  const chart = init(null, null, { renderer: 'svg', ssr: true, ...size });
  try {
    chart.setOption({
      animation: false,
      textStyle: { fontFamily: 'Helvetica, Arial, sans-serif', color: COLOURS.text },
      ...option,
    });
    return `${chart.renderToSVGString()}\n`;
  } finally {
    chart.dispose();
  }
}
