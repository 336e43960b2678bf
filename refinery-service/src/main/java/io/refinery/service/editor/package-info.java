/** Runs drafts on samples, for the studio's editor. */
package io.refinery.service.editor;
