/** Real brokers, databases and installations for tests. */
package io.refinery.testing;
