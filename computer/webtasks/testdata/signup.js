import {page} from "./page.js"

const form = page("Sign up", `<form id=widget>
  <p><label>Name <input name=name></label> <label>Email <input name=email type=email></label>
  <p><label>Plan <select name=plan><option>Free<option>Pro</select></label>
  <p><label>Notes <textarea name=notes></textarea></label> <label><input name=terms type=checkbox> Accept terms</label>
  </form>`, () => [...new FormData(form).values()])
