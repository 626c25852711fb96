import 'bpmn-js/dist/assets/diagram-js.css';
import '../../diagram/diagram.css';
import { Text } from '@mantine/core';
import { useEffect } from 'react';
import classes from './compare.module.css';
import type { Difference } from './differences.js';
import { useViewer } from '../../diagram/use-viewer.js';

interface Props {
  before: string | undefined;
  after: string;
  differences: Difference[];
}

const UNMARKED: Difference[] = [];

/** A diagram, under the one that it replaces if there is one. Load it lazily: it brings bpmn-js. */
export default function Diagrams({ before, after, differences }: Props) {
  if (!before) return <Drawing xml={after} differences={UNMARKED} />;
  return (
    <>
      <Drawing caption="Before" xml={before} differences={differences} />
      <Drawing caption="After" xml={after} differences={differences} />
    </>
  );
}

function Drawing({
  caption,
  xml,
  differences,
}: {
  caption?: string;
  xml: string;
  differences: Difference[];
}) {
  const { container, viewer, failure } = useViewer(xml);
  useEffect(() => {
    for (const { id, how } of differences) viewer?.mark(id, `was-${how}`);
  }, [viewer, differences]);

  const said = failure ? `This model cannot be drawn. ${failure.message}` : caption;
  return (
    <div className={classes.drawing}>
      {said && (
        <Text size="xs" fw={600} c="dimmed" px={20} py="sm">
          {said}
        </Text>
      )}
      <div ref={container} className="diagram" hidden={!!failure} />
    </div>
  );
}
