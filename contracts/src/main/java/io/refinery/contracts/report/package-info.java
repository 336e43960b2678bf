/** What the REST API and the commands answer with. */
package io.refinery.contracts.report;
