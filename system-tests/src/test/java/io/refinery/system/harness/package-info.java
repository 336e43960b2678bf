/** What system tests share: packaged servers, numbered records, faults and checkers. */
package io.refinery.system.harness;
