# `make` compiles the development, and then checks what it assumes. It writes only to $(BUILD).

BUILD ?= ../../build/coq
SOURCES := $(shell grep '\.v$$' _CoqProject)
OBJECTS := $(SOURCES:%.v=$(BUILD)/%.vo)
# The sources keep to forms that Coq 8.16 knows, some of which later versions deprecate.
COQC ?= $(if $(shell command -v rocq),rocq compile,coqc)
COMPILE = cd $(BUILD) && $(COQC) -q -w -deprecated -Q . O2B

.PHONY: check clean
.DELETE_ON_ERROR:

check: $(BUILD)/assumptions.txt
	@sed -n '/^Axioms:$$/d; /^Closed under the global context$$/d; s/^\([^ ][^ ]*\).*/\1/p' $< > $(BUILD)/axioms.txt
	@test -s $(BUILD)/axioms.txt
	@if grep -vxF -f allowed-axioms.txt $(BUILD)/axioms.txt; then echo 'These assumptions are not allowed.'; exit 1; fi
	@echo 'Nothing is admitted. The axioms are:' && cat $(BUILD)/axioms.txt

$(BUILD)/%.vo: %.v
	@mkdir -p $(BUILD)
	$(COMPILE) -o $*.vo "$(CURDIR)/$<"

# One term that mentions every declaration in Coq's own index of each file, so that one question covers them all.
$(BUILD)/Everything.v: $(OBJECTS)
	@{ echo 'From O2B Require $(SOURCES:.v=). Definition everything :='; \
	   for name in $(SOURCES:.v=); do \
	     awk -v file=$$name '/^(def|prf|thm|ax|inst|ind|rec) / \
	       { print "let _ := @O2B." file "." ($$3 == "<>" ? "" : $$3 ".") $$4 " in" }' $(BUILD)/$$name.glob; \
	   done; \
	   echo 'I. Print Assumptions everything.'; } > $@

$(BUILD)/assumptions.txt: $(BUILD)/Everything.v
	$(COMPILE) Everything.v > assumptions.txt

clean:
	rm -f $(BUILD)/*.vo $(BUILD)/*.vo[ks] $(BUILD)/*.glob $(BUILD)/.*.aux $(BUILD)/.*.cache $(BUILD)/Everything.v
	rm -f $(BUILD)/assumptions.txt $(BUILD)/axioms.txt

# Each file depends on those that it requires.
requires = $(patsubst %,$(BUILD)/%.vo,$(shell sed -n 's/^From O2B Require [A-Za-z]* \(.*\)\.$$/\1/p' $(1)))
$(foreach source,$(SOURCES),$(eval $(BUILD)/$(source)o: $(call requires,$(source))))
