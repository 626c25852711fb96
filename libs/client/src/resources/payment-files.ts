import { ApiError, path, type Http } from '../http.js';
import type { Amount, PaymentStatus } from '../types/payments.js';

export type LineStatus = PaymentStatus | 'scheduled';

export interface PaymentFile {
  id: string;
  name?: string;
  status: 'refused' | 'processing' | 'scheduled' | 'in_review' | 'completed';
  /** It had been sent before, and nothing was paid again. */
  replayed?: true;
  initiator: string;
  receivedAt: string;
  format?: 'pain.001' | 'csv';
  messageName?: string;
  messageId?: string;
  transactions: number;
  sumsByCurrency: Record<string, string>;
  ignoredColumns?: string[];
  /** Why it was refused. */
  problems: { reasonCode: string; message: string }[];
  /** How many of its payments have been checked against the accounts, and can be looked up. */
  checked: number;
  counts: Record<LineStatus, number>;
  scheduledFor?: string;
  cancelRequested?: true;
  workflowId?: string;
}

/** One entry of a file. One that was rejected as it was read has no payment to look up. */
export interface FileLine {
  position: number;
  /** Such as "row 7". */
  where: string;
  status: LineStatus;
  reasonCode?: string;
  message?: string;
  correlationId?: string;
  paymentInformationId?: string;
  instructionId?: string;
  endToEndId?: string;
  executionDate?: string;
  amount?: Amount;
}

export type SendFileOptions = {
  name?: string | undefined;
  /** For a CSV file. Under a new reference, the same rows are paid again. */
  reference?: string | undefined;
  /** Such as "windows-1252", for a CSV file that is not in UTF-8. */
  encoding?: string | undefined;
};

/** Files of payments, in pain.001 or CSV. */
export class PaymentFiles {
  constructor(private readonly http: Http) {}

  /** Safe to repeat. A file that is refused whole is an answer, with the status `refused`. */
  async send(content: Blob | ReadableStream<Uint8Array>, query: SendFileOptions = {}): Promise<PaymentFile> {
    try {
      return await this.http.json('POST', '/v1/payment-files', { body: content, query });
    } catch (error) {
      const file = error instanceof ApiError ? (error.body as { file?: PaymentFile }).file : undefined;
      if (file) return file;
      throw error;
    }
  }

  get(id: string): Promise<PaymentFile> {
    return this.http.json('GET', path`/v1/payment-files/${id}`);
  }

  /** Newest first. Page on with `after: next`. */
  list(
    query: { after?: string | undefined; limit?: number } = {},
  ): Promise<{ items: PaymentFile[]; next?: string }> {
    return this.http.json('GET', '/v1/payment-files', { query });
  }

  /** In the file's order. Page on with `after: next`. */
  lines(
    id: string,
    query: { status?: LineStatus | undefined; after?: number | undefined; limit?: number } = {},
  ): Promise<{ items: FileLine[]; next?: number }> {
    return this.http.json('GET', path`/v1/payment-files/${id}/lines`, { query });
  }

  /** Its body is the pain.002, as the file stands now. */
  report(id: string): Promise<Response> {
    return this.http.send('GET', path`/v1/payment-files/${id}/report`, {});
  }

  cancel(id: string): Promise<PaymentFile> {
    return this.http.json('POST', path`/v1/payment-files/${id}/cancel`);
  }
}
