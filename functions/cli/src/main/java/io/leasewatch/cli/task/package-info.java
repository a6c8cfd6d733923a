/**
 * A task definition as JSON, read from wherever teams keep one, and the questions that {@code onboard} and {@code lint}
 * both ask of it. Whatever is not understood is kept.
 */
@NullMarked
package io.leasewatch.cli.task;

import org.jspecify.annotations.NullMarked;
