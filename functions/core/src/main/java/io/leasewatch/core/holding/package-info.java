/**
 * Decides what a process holds of each secret, from every kind of evidence that there is about its task. Everything
 * here is pure. To add a kind of evidence, implement {@code EvidenceSource} and list it in {@code Holdings}.
 */
@NullMarked
package io.leasewatch.core.holding;

import org.jspecify.annotations.NullMarked;
