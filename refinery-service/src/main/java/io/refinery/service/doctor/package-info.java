/** Checks whether the servers that the service is given will do, and changes nothing on them. */
package io.refinery.service.doctor;
