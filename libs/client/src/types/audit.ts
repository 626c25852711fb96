import type { Timeline } from './enquiries.js';
import type { SagaRun } from './payments.js';

export interface AuditEntry {
  chain: string;
  seq: number;
  position: number;
  at: string;
  /** What the chain is about, such as `accounts/ID`. */
  subject: string | null;
  /** Null when no person asked for it. */
  actor: string | null;
  events: { type: string; [detail: string]: unknown }[];
  hash: string;
}

export type AuditQuery = {
  /** The `next` of the page before. */
  before?: number | undefined;
  limit?: number | undefined;
  actor?: string | undefined;
  subject?: string | undefined;
  /** Leaves out what jobs and messages did. */
  byPeople?: boolean | undefined;
};

export interface AuditBreak {
  kind: 'edited' | 'removed' | 'reordered' | 'forged' | 'checkpoint' | 'record';
  chain: string | null;
  subject: string | null;
  detail: string;
}

export interface AuditVerification {
  whole: boolean;
  /** The first thousand of `breakCount`. */
  breaks: AuditBreak[];
  breakCount: number;
  checked: { entries: number; chains: number; checkpoints: number };
  /** Entries that are newer than the last checkpoint. */
  unsealed: number;
  /** Keep `witness`, and give it to the next verification. */
  checkpoint: { number: number; at: string; witness: string } | null;
}

/** One chain, with the signed checkpoint that covers its last entry. */
export interface AuditEvidence {
  entries: AuditEntry[];
  breaks: AuditBreak[];
  proof: { statement: string; signature: string; publicKeys: string[] } | null;
}

export interface ExportedInstance {
  id: string;
  case: { step: string; model: string; state: string; outcome: string | null } | null;
  processes: { definitionId: string }[];
  activities: object[];
  tasks: { id: string; name: string | null }[];
  notes: object[];
  questions: object[];
  deployments: {
    id: string;
    name: string;
    deployedBy: string | null;
    approvedBy: string | null;
    files: { name: string; base64: string }[];
    trail: AuditEvidence;
  }[];
  trail: AuditEvidence;
  refusals: AuditEvidence;
}

/** A side that knows nothing of the case is null. */
export interface ExportedCase {
  id: string;
  exportedAt: string;
  payments: {
    saga: SagaRun & { initiator: string };
    timeline: Timeline;
    reviews: object[];
    trail: AuditEvidence;
  } | null;
  tasks: { instances: ExportedInstance[] } | null;
}
