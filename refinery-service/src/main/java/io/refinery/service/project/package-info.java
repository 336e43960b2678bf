/** Projects, the definitions and drafts that they hold, and their export and import. */
package io.refinery.service.project;
