package acp

import (
	"cmp"
	"slices"
	"strings"

	"omacrew/agents"
	"omacrew/agents/driver/jsonrpc"
	"omacrew/resources/i18n"
)

func cursor() profile {
	return profile{
		takesStdio: true,
		footprint:  cursorFootprint,
		id:         "cursor", name: "Cursor", programs: []string{"cursor-agent"}, args: []string{"acp"},
		howToGet:   i18n.Sprintf("Get it from %s", "https://cursor.com/cli"),
		signIn:     []string{"login"},
		authMethod: "cursor_login",
		extend:     extendCursor,
	}
}

type cursorTodo struct{ ID, Content, Status string }

type cursorQuestions struct {
	Title     string
	Questions []struct {
		ID, Prompt    string
		Options       []struct{ ID, Label string }
		AllowMultiple bool
	}
}

type cursorAnswer struct {
	Question string   `json:"questionId"`
	Options  []string `json:"selectedOptionIds"`
}

type cursorOutcome struct {
	Outcome struct {
		Outcome string         `json:"outcome"`
		Answers []cursorAnswer `json:"answers,omitempty"`
	} `json:"outcome"`
}

func extendCursor(s *session) {
	respond := func(id jsonrpc.ID, kind string, answers []cursorAnswer) {
		var outcome cursorOutcome
		outcome.Outcome.Outcome, outcome.Outcome.Answers = kind, answers
		s.rpc.Respond(id, outcome)
	}
	var todos []cursorTodo
	showTodos := func() {
		var steps []agents.Step
		for _, todo := range todos {
			if todo.Status != "cancelled" {
				steps = append(steps, agents.Step{Text: todo.Content, Done: todo.Status == "completed"})
			}
		}
		s.showPlan(steps)
	}

	jsonrpc.Handle(s.rpc, "cursor/ask_question", func(id jsonrpc.ID, asked cursorQuestions) {
		answers := make([]cursorAnswer, len(asked.Questions))
		s.ask(id, "", cursorQuestionsFor(asked, answers), func(end ending) {
			if end != agreed {
				answers = nil
			}
			respond(id, [...]string{agreed: "answered", declined: "skipped", dropped: "cancelled"}[end], answers)
		})
	})
	jsonrpc.Handle(s.rpc, "cursor/create_plan", func(id jsonrpc.ID, plan struct {
		Name, Overview, Plan string
		Todos                []cursorTodo
	},
	) {
		asked := agents.Asked{
			Approval: true,
			Summary:  cmp.Or(plan.Name, i18n.T("Follow this plan?")),
			Details:  strings.TrimSpace(plan.Overview + "\n\n" + plan.Plan),
		}
		s.ask(id, "", []question{{Asked: asked}}, func(end ending) {
			if end == agreed && len(plan.Todos) > 0 {
				todos = plan.Todos
				showTodos()
			}
			respond(id, [...]string{agreed: "accepted", declined: "rejected", dropped: "cancelled"}[end], nil)
		})
	})
	jsonrpc.Handle(s.rpc, "cursor/update_todos", func(id jsonrpc.ID, update struct {
		Todos []cursorTodo
		Merge bool
	},
	) {
		if !update.Merge {
			todos = nil
		}
		for _, todo := range update.Todos {
			if i := slices.IndexFunc(todos, func(old cursorTodo) bool { return old.ID == todo.ID }); i >= 0 {
				todos[i] = cursorTodo{todo.ID, cmp.Or(todo.Content, todos[i].Content), todo.Status}
			} else {
				todos = append(todos, todo)
			}
		}
		showTodos()
		respond(id, "accepted", nil)
	})
	for _, method := range []string{"cursor/task", "cursor/generate_image"} { // their tool calls say as much
		jsonrpc.Handle(s.rpc, method, func(id jsonrpc.ID, _ struct{}) { s.rpc.Respond(id, struct{}{}) })
	}
}

// cursorQuestionsFor returns questions that fill in answers.
func cursorQuestionsFor(asked cursorQuestions, answers []cursorAnswer) (questions []question) {
	for i, q := range asked.Questions {
		var options options
		for _, option := range q.Options {
			options.add(option.Label, option.ID)
		}
		questions = append(questions, question{
			Asked: agents.Asked{
				Summary:  q.Prompt,
				Details:  asked.Title,
				Options:  options.names,
				Multiple: q.AllowMultiple,
			},
			take: func(reply agents.Reply) error {
				answers[i] = cursorAnswer{q.ID, options.values(reply.Chosen)}
				return nil
			},
		})
	}
	return questions
}
