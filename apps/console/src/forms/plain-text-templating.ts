import { FeelersTemplating } from '@bpmn-io/form-js-viewer';

type Evaluate = Parameters<FeelersTemplating['evaluate']>;

/**
 * form-js puts values into a text view before it reads the view as Markdown, so a creditor's name could become
 * a link or a heading. Only the text and HTML views pass `strict`, and the HTML view brings its own escaping.
 */
export class PlainTextTemplating extends FeelersTemplating {
  override evaluate(...[template, context, options]: Evaluate): string {
    const isView = options !== undefined && 'strict' in options;
    return super.evaluate(template, context, isView ? { sanitizer: escapeMarkup, ...options } : options);
  }
}

function escapeMarkup(value: unknown): string {
  return String(value).replace(/[\s!-/:-@[-`{-~]/g, (character) => `&#${character.charCodeAt(0)};`);
}
