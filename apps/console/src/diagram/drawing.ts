export type Box = Record<'x' | 'y' | 'width' | 'height', number>;

export interface Canvas {
  viewbox(box?: Box): { inner: Box; outer: Box };
  zoom(scale?: number): number;
  resized(): void;
  addMarker(id: string, marker: string): void;
  removeMarker(id: string, marker: string): void;
}

/** For bpmn-js's `bpmnRenderer`. */
export const THEME_COLOURS = {
  defaultFillColor: 'var(--surface)',
  defaultStrokeColor: 'var(--line-strong)',
  defaultLabelColor: 'var(--mantine-color-text)',
};

export const MARGIN = 32;

/** Centres the whole diagram, never larger than life, clear of `covered` pixels on the left. */
export function fitDiagram(canvas: Canvas, covered = 0): void {
  canvas.resized();
  const { inner, outer } = canvas.viewbox();
  if (outer.width <= covered) return;
  const scale = Math.min(
    1,
    (outer.width - covered) / (inner.width + 2 * MARGIN),
    outer.height / (inner.height + 2 * MARGIN),
  );
  const [width, height] = [outer.width / scale, outer.height / scale];
  canvas.viewbox({
    x: inner.x + (inner.width - width - covered / scale) / 2,
    y: inner.y + (inner.height - height) / 2,
    width,
    height,
  });
}

const LABEL_SLACK = 3;

/** For `shape.add`. A label's box fits the fonts of whoever drew it. With a wider font here, words would break in two. */
export function widenLabel({ element }: { element: Box & { type: string } }): void {
  if (element.type !== 'label') return;
  element.x -= LABEL_SLACK;
  element.width += 2 * LABEL_SLACK;
}
