/** The reasons to hold a remedy, one class each. {@link io.leasewatch.core.plan.rule.SafetyRules} puts them in order. */
@NullMarked
package io.leasewatch.core.plan.rule;

import org.jspecify.annotations.NullMarked;
