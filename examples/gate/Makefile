# In place of `robot reason` and `robot explain`.
WHYCERT ?= whycert

.PHONY: all test update clean

all: build/inferred.ofn

# Fails on an unsatisfiable class, an unasserted equivalence or any other false claim, and explains
# it on the screen and in build/gate.md. It always runs, since only whycert knows the imports.
test: | build
	$(WHYCERT) gate --markdown build/gate.md --junit build/gate.xml

# The direct taxonomy, made only once the gate passes.
build/inferred.ofn: test
	$(WHYCERT) classify anatomy.ofn -o $@

# After an edit to a theory that has a store.
update:
	$(WHYCERT) gate --update

build:
	mkdir $@

clean:
	rm -rf build
