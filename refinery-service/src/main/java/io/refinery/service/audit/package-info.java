/** Reads and writes the audit trail. */
package io.refinery.service.audit;
