/** The Helm chart's pods, run without Kubernetes. */
package io.refinery.system.chart;
