import type { Figure } from '../figure.js';
import { COLOURS, svgOf } from './svg.js';

const ROW = 20;
/** Enough for the widest font that a reader may fall back on. */
const LETTER = 6.6;
/** A mark that is further from its target than this factor stands at the edge. */
const REACH = 16;

/** Each ratio that has a target, placed by how many times better or worse than its target it is. */
export function targetsChart(figures: Figure[]): string | undefined {
  const rows = figures.flatMap(({ metric, ratio, target, met }) => {
    if (target === null) return [];
    const factor = Math.min(REACH, Math.max(ratio / target, target / ratio));
    const result = `${ratio}, target ${target}${met ? '' : ', missed'}`;
    return { metric, result, met, place: Math.log2(factor) * (met ? 1 : -1) };
  });
  if (rows.length === 0) return undefined;
  const bare = { inverse: true, axisLine: { show: false }, axisTick: { show: false } };
  const colourOf = (index = 0) => (rows[index]?.met ? COLOURS.blue : COLOURS.orange);
  const left = Math.ceil(LETTER * Math.max(...rows.map(({ metric }) => metric.length))) + 10;
  return svgOf(
    { width: left + 460, height: rows.length * ROW + 40 },
    {
      grid: { left, right: 175, top: 30, bottom: 10, outerBoundsMode: 'none' },
      xAxis: {
        position: 'top',
        min: -Math.log2(REACH),
        max: Math.log2(REACH),
        interval: 2,
        axisLabel: {
          color: COLOURS.text,
          formatter: (place: number) =>
            place === 0 ? 'target' : `${2 ** Math.abs(place)}× ${place < 0 ? 'worse' : 'better'}`,
          fontSize: 11,
        },
        splitLine: {
          lineStyle: { color: [COLOURS.rule, COLOURS.rule, COLOURS.text, COLOURS.rule, COLOURS.rule] },
        },
      },
      yAxis: [
        { ...bare, data: rows.map(({ metric }) => metric), axisLabel: { color: COLOURS.text, interval: 0 } },
        {
          ...bare,
          data: rows.map(({ result }) => result),
          axisLabel: { color: (_, index) => colourOf(index), interval: 0 },
        },
      ],
      series: {
        type: 'bar',
        silent: true,
        barWidth: 10,
        barMinHeight: 2,
        data: rows.map(({ place }, index) => ({ value: place, itemStyle: { color: colourOf(index) } })),
      },
    },
  );
}
