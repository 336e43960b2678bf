/** A small schema registry with Confluent's REST API. */
package io.refinery.local.registry;
