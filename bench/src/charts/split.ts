import type { LineSeriesOption } from 'echarts';
import type { Figure } from '../figure.js';
import type { Curve } from '../split/figures.js';
import { LIMITS_MS, type Step } from '../split/ramp.js';
import { COLOURS, svgOf } from './svg.js';

const PANELS: { title: string; key: keyof Step; limit?: number }[] = [
  { title: 'Payments settled a second', key: 'settled' },
  { title: "A person's request, p95 ms", key: 'request', limit: LIMITS_MS.request },
  { title: "A timer's lateness, p95 ms", key: 'timer', limit: LIMITS_MS.timer },
  { title: 'An async job between two people, p95 ms', key: 'job', limit: LIMITS_MS.job },
];
const PANEL = { width: 430, height: 230 };
const LEGEND_HEIGHT = 72;
const COLOUR_OF: Record<string, string> = { Countersign: COLOURS.blue, Flowable: COLOURS.orange };
const DASHES = ['dotted', 'solid', 'dashed'] as const;

const nameOf = ({ name, pool }: Curve) => (pool ? `${name}, pool of ${pool}` : name);

/** What each contender of `split` settles, and how long its people wait, as payments arrive faster. */
export function splitChart(figures: Figure[]): string | undefined {
  const named = new Map(figures.flatMap(({ curves = [] }) => curves.map((curve) => [nameOf(curve), curve])));
  const curves = [...named.values()].toSorted((a, b) => a.name.localeCompare(b.name));
  if (curves.length === 0) return undefined;
  const pools = [...new Set(curves.flatMap(({ pool }) => pool ?? []))];
  const rates = [...new Set(curves.flatMap(({ steps }) => steps.map(({ offered }) => offered)))];
  const corner = (index: number) => ({
    left: (index % 2) * PANEL.width + 55,
    top: Math.floor(index / 2) * PANEL.height + LEGEND_HEIGHT + 28,
  });
  const axisLabel = { color: COLOURS.text };

  const series = PANELS.flatMap(({ key, limit }, index): LineSeriesOption[] => {
    const line = { type: 'line', silent: true, xAxisIndex: index, yAxisIndex: index } as const;
    const lines = curves.map((curve) => ({
      ...line,
      name: nameOf(curve),
      color: COLOUR_OF[curve.name] ?? COLOURS.green,
      lineStyle: { type: DASHES[pools.indexOf(curve.pool ?? 0)] ?? 'solid' },
      symbol: 'circle',
      symbolSize: 5,
      // A logarithmic axis has no zero.
      data: curve.steps.map((step) => Math.max(1, step[key])),
    }));
    if (limit === undefined) return lines;
    const markLine = {
      silent: true,
      symbol: 'none',
      lineStyle: { color: COLOURS.text },
      label: { color: COLOURS.text, formatter: 'limit' },
      data: [{ yAxis: limit }],
    };
    // The hidden point keeps the limit within the axis.
    return [...lines, { ...line, symbol: 'none', data: [limit], markLine }];
  });

  return svgOf(
    { width: 2 * PANEL.width, height: LEGEND_HEIGHT + 2 * PANEL.height },
    {
      legend: {
        top: 4,
        width: 620,
        itemGap: 28,
        itemWidth: 36,
        itemStyle: { opacity: 0 },
        textStyle: axisLabel,
      },
      title: PANELS.map(({ title }, index) => ({
        text: title,
        left: corner(index).left - 5,
        top: corner(index).top - 30,
        padding: 5,
        textStyle: { color: COLOURS.text, fontSize: 13 },
      })),
      grid: PANELS.map((_, index) => ({
        ...corner(index),
        width: PANEL.width - 95,
        height: PANEL.height - 82,
      })),
      xAxis: PANELS.map((_, gridIndex) => ({
        gridIndex,
        data: rates,
        boundaryGap: false,
        name: 'payments offered a second',
        nameLocation: 'middle',
        nameGap: 26,
        axisLabel,
        axisLine: { lineStyle: { color: COLOURS.text } },
      })),
      yAxis: PANELS.map(({ limit }, gridIndex) => ({
        gridIndex,
        type: limit ? 'log' : 'value',
        axisLabel,
        axisLine: { show: false },
        splitLine: { lineStyle: { color: COLOURS.rule } },
      })),
      series,
    },
  );
}
