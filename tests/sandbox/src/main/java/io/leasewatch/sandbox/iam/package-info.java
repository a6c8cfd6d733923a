/** Checks calls against IAM policies: actions, resources and conditions. It notes each refusal, and each grant that was used. */
@NullMarked
package io.leasewatch.sandbox.iam;

import org.jspecify.annotations.NullMarked;
