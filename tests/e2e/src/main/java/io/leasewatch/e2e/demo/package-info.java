/** The demos: each tells one story with real programs, and fails unless it measures the outcome that it claims. */
@NullMarked
package io.leasewatch.e2e.demo;

import org.jspecify.annotations.NullMarked;
