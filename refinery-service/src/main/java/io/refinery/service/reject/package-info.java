/** Groups, repairs, replays and discards rejected records. */
package io.refinery.service.reject;
