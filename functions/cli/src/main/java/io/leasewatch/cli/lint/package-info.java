/**
 * The rules that a task definition with leasewatch in it must keep. {@code onboard} checks its own result by them.
 */
@NullMarked
package io.leasewatch.cli.lint;

import org.jspecify.annotations.NullMarked;
