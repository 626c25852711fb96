import { useEffect, useState } from 'react';
import { useSignedIn } from '../../session/signed-in.js';
import type { DeployedFile, ModelFile } from '../catalogue.js';

interface Draft {
  files: ModelFile[];
  /** The deployments that were live when it was begun. */
  basedOn: string[];
}

/** A modeller's work on one model. Like a form's draft, it is in the tab's session storage until they sign out. */
export function useDraft(id: string, live: DeployedFile[], start: ModelFile[]) {
  const key = `model/${encodeURIComponent(useSignedIn().person.subject)}/${id}`;
  const liveIds = [...new Set(live.map(({ deploymentId }) => deploymentId))];
  const fresh = { files: start.map(({ name, kind, text }) => ({ name, kind, text })), basedOn: liveIds };
  const [begun, setBegun] = useState<Draft>(fresh);
  const [edited, setEdited] = useState(
    () => JSON.parse(sessionStorage.getItem(key) ?? 'null') as Draft | null,
  );
  const [kept, setKept] = useState(true);
  const draft = edited ?? begun;

  useEffect(() => {
    sessionStorage.removeItem(key);
    try {
      if (edited) sessionStorage.setItem(key, JSON.stringify(edited));
      setKept(true);
    } catch {
      setKept(false);
    }
  }, [key, edited]);

  return {
    ...draft,
    edited: edited !== null,
    /** False if it is too large for the browser's storage. */
    kept,
    overtaken: liveIds.some((each) => !draft.basedOn.includes(each)),
    change: (next: (files: ModelFile[]) => ModelFile[]) =>
      setEdited((last) => ({ ...(last ?? begun), files: next((last ?? begun).files) })),
    discard: () => {
      sessionStorage.removeItem(key);
      setBegun(fresh);
      setEdited(null);
    },
  };
}
