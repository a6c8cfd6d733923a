/** Random histories of fleets, changes and faults, each from a seed, with a referee who knows the truth. */
package io.leasewatch.simulation;
