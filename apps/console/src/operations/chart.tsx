import { Group, Text } from '@mantine/core';
import { Bar, CartesianGrid, ComposedChart, Line, Tooltip, XAxis, YAxis } from 'recharts';
import { Panel } from '../ui/panel.js';
import classes from './chart.module.css';

export interface Series<Point> {
  name: string;
  colour: 'blue' | 'green' | 'yellow' | 'red' | 'gray' | 'purple';
  value: (point: Point) => number | undefined;
}

interface Props<Point> {
  title: string;
  caption: string;
  kind: 'bars' | 'lines';
  points: Point[];
  labelOf: (point: Point) => string;
  series: Series<Point>[];
  format: (value: number) => string;
  /** What to say when every value is zero or missing. */
  empty: string;
}

const TICKS = { fill: 'var(--mantine-color-dimmed)', fontSize: 12 };
const TOOLTIP = { background: 'var(--surface)', border: '1px solid var(--line)', borderRadius: 6 };
const colourOf = ({ colour }: Pick<Series<never>, 'colour'>) => `var(--chart-${colour})`;

/** Stacked bars or lines. The arrow keys move through its points. */
export function Chart<Point>({ title, caption, kind, points, labelOf, series, format, empty }: Props<Point>) {
  const data = points.map((point) => ({
    label: labelOf(point),
    ...Object.fromEntries(series.map(({ name, value }) => [name, value(point)])),
  }));
  return (
    <Panel title={title}>
      <figure className={classes.chart}>
        <Text component="figcaption" size="sm" c="dimmed">
          {caption}
        </Text>
        {points.some((point) => series.some(({ value }) => value(point))) ? (
          <ComposedChart
            responsive
            className={classes.plot}
            data={data}
            title={title}
            margin={{ top: 8, right: 12 }}
          >
            <CartesianGrid vertical={false} stroke="var(--line)" />
            <XAxis
              dataKey="label"
              tick={TICKS}
              tickLine={false}
              stroke="var(--line-strong)"
              minTickGap={24}
            />
            <YAxis
              width={60}
              tick={TICKS}
              tickLine={false}
              axisLine={false}
              tickFormatter={format}
              allowDecimals={false}
            />
            <Tooltip
              contentStyle={TOOLTIP}
              itemStyle={{ color: 'inherit', padding: 0 }}
              cursor={{ stroke: 'var(--line-strong)' }}
              formatter={(value) => format(Number(value))}
              isAnimationActive={false}
            />
            {series.map((each) => {
              const common = { dataKey: each.name, fill: colourOf(each), isAnimationActive: false };
              return kind === 'bars' ? (
                <Bar key={each.name} stackId="all" maxBarSize={56} {...common} />
              ) : (
                <Line key={each.name} stroke={colourOf(each)} strokeWidth={2} dot={{ r: 2 }} {...common} />
              );
            })}
          </ComposedChart>
        ) : (
          <div className={classes.empty}>{empty}</div>
        )}
        <Group gap="2px 16px" className={classes.legend}>
          {series.map((each) => (
            <span key={each.name}>
              <i style={{ background: colourOf(each) }} />
              {each.name}
            </span>
          ))}
        </Group>
      </figure>
    </Panel>
  );
}
