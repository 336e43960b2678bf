/** Works out which blocks, datasets and secrets a flow, job or draft uses. */
package io.refinery.service.usage;
