/** Deploys {@code template.yaml}: SAM's own translator expands it, and this package stands in for CloudFormation. */
@NullMarked
package io.leasewatch.sandbox.stack;

import org.jspecify.annotations.NullMarked;
