import { useEffect, useRef, useState } from 'react';
import { TokenViewer } from './token-viewer.js';
import { withLayout } from './with-layout.js';

/** Draws a model in whichever element is given `container`. There is a `viewer` once it is drawn. */
export function useViewer(xml: string) {
  const container = useRef<HTMLDivElement>(null);
  const [viewer, setViewer] = useState<TokenViewer>();
  const [failure, setFailure] = useState<Error>();

  useEffect(() => {
    const opened = new TokenViewer(container.current as HTMLElement);
    let wanted = true;
    withLayout(xml)
      .then(async (drawn) => {
        if (wanted) await opened.open(drawn);
        if (wanted) setViewer(opened);
      })
      .catch(setFailure);
    return () => {
      wanted = false;
      opened.destroy();
    };
  }, [xml]);
  return { container, viewer, failure };
}
