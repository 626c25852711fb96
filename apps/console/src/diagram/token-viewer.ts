import NavigatedViewer from 'bpmn-js/lib/NavigatedViewer';
import type { Activity } from '../api/shapes.js';

type Box = Record<'x' | 'y' | 'width' | 'height', number>;

/** The few bpmn-js services that are used here. */
interface Services {
  canvas: {
    viewbox(box?: Box): { inner: Box; outer: Box };
    zoom(scale?: number): number;
    resized(): void;
    addMarker(id: string, marker: string): void;
    removeMarker(id: string, marker: string): void;
  };
  elementRegistry: { get(id: string): object | undefined };
  overlays: { add(id: string, overlay: { position: object; html: HTMLElement }): void; clear(): void };
}

const LABEL_SLACK = 3;
const MARGIN = 32;
const MAX_HEIGHT = 560;

export class TokenViewer {
  private readonly viewer: NavigatedViewer<Services>;
  private readonly resizes = new ResizeObserver(() => this.fit());

  constructor(private readonly container: HTMLElement) {
    this.viewer = new NavigatedViewer<Services>({
      container,
      // The wheel scrolls the page.
      zoomScroll: { enabled: false },
      bpmnRenderer: {
        defaultFillColor: 'var(--surface)',
        defaultStrokeColor: 'var(--line-strong)',
        defaultLabelColor: 'var(--mantine-color-text)',
      },
    });
    // A label's box fits the fonts of whoever drew it. With a wider font here, words would break in two.
    this.viewer.on<{ element: Box & { type: string } }>('shape.add', ({ element }) => {
      if (element.type !== 'label') return;
      element.x -= LABEL_SLACK;
      element.width += 2 * LABEL_SLACK;
    });
  }

  async open(xml: string): Promise<void> {
    await this.viewer.importXML(xml);
    const { inner, outer } = this.viewer.get('canvas').viewbox();
    const scale = Math.min(1, outer.width / (inner.width + 2 * MARGIN));
    this.container.style.height = `${Math.min(MAX_HEIGHT, inner.height * scale + 3 * MARGIN)}px`;
    this.resizes.observe(this.container);
  }

  /** Marks what has run, and puts a token on what waits. Returns the way to take the marks off again. */
  show(activities: Activity[]): () => void {
    const canvas = this.viewer.get('canvas');
    const overlays = this.viewer.get('overlays');
    const elements = this.viewer.get('elementRegistry');
    const drawn = activities.filter(
      ({ activityId, deleteReason }) => !deleteReason && elements.get(activityId),
    );
    const markerOf = ({ endTime }: Activity) => (endTime ? 'passed' : 'waiting');
    const tokens = new Map<string, number>();
    for (const activity of drawn) {
      if (!activity.endTime && activity.activityType === 'boundaryEvent') continue;
      canvas.addMarker(activity.activityId, markerOf(activity));
      if (!activity.endTime) tokens.set(activity.activityId, (tokens.get(activity.activityId) ?? 0) + 1);
    }
    for (const [id, count] of tokens) {
      const html = Object.assign(document.createElement('div'), {
        className: 'token',
        textContent: String(count),
      });
      overlays.add(id, { position: { top: -11, left: -11 }, html });
    }
    return () => {
      if (!this.container.isConnected) return;
      overlays.clear();
      for (const activity of drawn) canvas.removeMarker(activity.activityId, markerOf(activity));
    };
  }

  zoomBy(factor: number): void {
    const canvas = this.viewer.get('canvas');
    canvas.zoom(canvas.zoom() * factor);
  }

  /** Centres the whole diagram, never larger than life. */
  fit(): void {
    const canvas = this.viewer.get('canvas');
    canvas.resized();
    const { inner, outer } = canvas.viewbox();
    if (outer.width === 0) return;
    const scale = Math.min(
      1,
      outer.width / (inner.width + 2 * MARGIN),
      outer.height / (inner.height + 2 * MARGIN),
    );
    const [width, height] = [outer.width / scale, outer.height / scale];
    canvas.viewbox({
      x: inner.x + (inner.width - width) / 2,
      y: inner.y + (inner.height - height) / 2,
      width,
      height,
    });
  }

  destroy(): void {
    this.resizes.disconnect();
    this.viewer.destroy();
  }
}
