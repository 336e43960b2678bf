/** Decides who may make each API call. */
package io.refinery.service.access;
