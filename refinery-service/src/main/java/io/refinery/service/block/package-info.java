/** Saves, lists and checks a project's blocks. */
package io.refinery.service.block;
