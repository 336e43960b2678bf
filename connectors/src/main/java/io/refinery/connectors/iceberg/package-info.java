/** Apache Iceberg tables, in REST and JDBC catalogs, with their files in folders or on S3. */
package io.refinery.connectors.iceberg;
