// Name this file in COUNTERSIGN_HANDLERS_MODULE. See docs/service-tasks.md.
import { BpmnError } from 'countersign';

/** @type {Record<string, import('countersign').Handler>} */
export default {
  /** For `<serviceTask camunda:delegateExpression="${registerSupplier}">`. Its result is the record's id. */
  async registerSupplier({ getVariable, fields, data }) {
    const iban = getVariable('iban');
    const known = await data.find('Supplier', { iban });
    if (known.length > 0) throw new BpmnError('KNOWN_SUPPLIER', 'This account is registered already.');
    return data.add('Supplier', { iban, name: getVariable('name'), category: fields.category ?? 'general' });
  },
};
