import NavigatedViewer from 'bpmn-js/lib/NavigatedViewer';
import type { Activity } from '../api/shapes.js';
import { MARGIN, THEME_COLOURS, fitDiagram, widenLabel, type Canvas } from './drawing.js';

/** The few bpmn-js services that are used here. */
interface Services {
  canvas: Canvas;
  elementRegistry: { get(id: string): object | undefined };
  overlays: { add(id: string, overlay: { position: object; html: HTMLElement }): void; clear(): void };
}

const MAX_HEIGHT = 560;

export class TokenViewer {
  private readonly viewer: NavigatedViewer<Services>;
  private readonly resizes = new ResizeObserver(() => this.fit());

  constructor(private readonly container: HTMLElement) {
    this.viewer = new NavigatedViewer<Services>({
      container,
      // The wheel scrolls the page.
      zoomScroll: { enabled: false },
      bpmnRenderer: THEME_COLOURS,
    });
    this.viewer.on('shape.add', widenLabel);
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

  /** Gives an element a class, if it is drawn. */
  mark(id: string, marker: string): void {
    if (this.viewer.get('elementRegistry').get(id)) this.viewer.get('canvas').addMarker(id, marker);
  }

  fit(): void {
    fitDiagram(this.viewer.get('canvas'));
  }

  destroy(): void {
    this.resizes.disconnect();
    this.viewer.destroy();
  }
}
