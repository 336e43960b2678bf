/** What a task needs from the application that runs it. */
package io.refinery.stream.context;
