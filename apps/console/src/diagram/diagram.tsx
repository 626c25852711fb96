import 'bpmn-js/dist/assets/diagram-js.css';
import './diagram.css';
import { ActionIcon, Group, Text } from '@mantine/core';
import { IconMaximize, IconMinus, IconPlus, IconSchemaOff } from '@tabler/icons-react';
import { useEffect } from 'react';
import type { Activity } from '../api/shapes.js';
import { Empty } from '../ui/empty.js';
import { useViewer } from './use-viewer.js';

/** A model with an instance's tokens on it. Load it lazily: it brings bpmn-js. */
export default function Diagram({ xml, activities }: { xml: string; activities: Activity[] }) {
  const { container, viewer, failure } = useViewer(xml);
  useEffect(() => viewer?.show(activities), [viewer, activities]);

  if (failure) {
    return (
      <Empty icon={IconSchemaOff} title="This model cannot be drawn">
        {failure.message}
      </Empty>
    );
  }
  const controls = [
    { label: 'Zoom out', icon: IconMinus, act: () => viewer?.zoomBy(0.8) },
    { label: 'Zoom in', icon: IconPlus, act: () => viewer?.zoomBy(1.25) },
    { label: 'Fit the diagram', icon: IconMaximize, act: () => viewer?.fit() },
  ];
  return (
    <>
      <Group justify="space-between" wrap="nowrap" px={20} pt="sm">
        <Text size="sm" c="dimmed">
          {whereabouts(activities)}
        </Text>
        <ActionIcon.Group>
          {controls.map((control) => (
            <ActionIcon
              key={control.label}
              variant="default"
              aria-label={control.label}
              onClick={control.act}
            >
              <control.icon size={15} aria-hidden />
            </ActionIcon>
          ))}
        </ActionIcon.Group>
      </Group>
      <div ref={container} className="diagram" />
    </>
  );
}

/** The tokens in words. A timer that runs beside a task is not what anybody is waiting for. */
function whereabouts(activities: Activity[]): string {
  const waiting = activities.filter(({ endTime }) => !endTime);
  const tasks = waiting.filter(({ activityType }) => activityType.endsWith('Task'));
  const names = new Set(
    (tasks.length > 0 ? tasks : waiting).map((each) => each.activityName ?? each.activityId),
  );
  return names.size > 0 ? `Waiting at: ${[...names].join(', ')}` : 'The process has ended.';
}
