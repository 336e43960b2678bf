/** Wires the service together, and starts and stops it. */
package io.refinery.service;
